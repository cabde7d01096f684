"""The front end for full C++, on the bundled clang."""
