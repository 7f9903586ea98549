# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.12-slim

# Give PyTorch's CPU index here to leave out 4 GB of CUDA libraries.
ARG TORCH_INDEX=""
COPY . /source
RUN pip install --no-cache-dir ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} -c /source/constraints.txt torch \
 && pip install --no-cache-dir -c /source/constraints.txt /source \
 && useradd --create-home kg \
 && install -d -o kg /kg/home /kg/cache /work \
 && chmod 1777 /kg/home /kg/cache

ENV KG_HOME=/kg/home/kgservice KG_CACHE=/kg/cache HOME=/kg/cache
USER kg
WORKDIR /work
ENTRYPOINT ["kg"]
CMD ["--help"]
