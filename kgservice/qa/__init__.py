"""KagNet (Lin et al., 2019): multiple-choice questions, answered with paths of the graph."""
