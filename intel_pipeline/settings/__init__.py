"""Every setting, one module an area. Nothing else reads the environment.

Constructing a class reads the environment, so make one where it is used and do not keep it at import time.
"""
