from kgservice.cli import main

main()
