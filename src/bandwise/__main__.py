from bandwise.cli import main

main()
