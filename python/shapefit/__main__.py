from shapefit.cli import main

main()
