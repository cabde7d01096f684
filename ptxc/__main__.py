from ptxc.cli import main

main()
