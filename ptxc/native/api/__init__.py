"""The table of CUDA's API calls and errors, and what is made from it: headers, C sources and the list in the docs."""
