from ptxc.cc import main

main()
