"""Runs a suite of kernel launches on a device, and grades them against CPU references and NVIDIA's recorded results.

    case files -> Case -> Trial -> worker process (compile, launch, grade) -> Result -> reports

`trial`, `grading`, `results` and `remote` need only the standard library and Python 3.10, because a bundle
carries them to machines that have no more.
"""
