// What stands for each header that serves only host code. host_headers.yaml lists them.
