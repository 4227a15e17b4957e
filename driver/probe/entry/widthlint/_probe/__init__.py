"""`widthlint probe --entry`: from a finding to a call of its entry point, a verdict and a test.

`python_entry` and `native_entry` read the entry's signature, and run nothing. `draft` puts the
witness's sizes on it. `fit` corrects that guess on small calls, `verdict` runs the large ones, and
`emit` writes the same call as a test.
"""
