"""The few calls of liboddsmith that the races need, through ctypes."""

import ctypes
from ctypes import byref, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path

import numpy as np

from bench.problems import Array

FLOAT64 = 0

SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "instruction_set": (c_char_p, []),
    "options_new": (c_void_p, []),
    "options_set": (c_int, [c_void_p, c_char_p, c_char_p, c_void_p]),
    "options_free": (None, [c_void_p]),
    "data_new": (c_int, [c_int64, c_void_p, c_void_p]),
    "data_add_matrix": (
        c_int,
        [c_void_p, c_void_p, c_int64, c_void_p, c_int, c_int64, c_int64, c_void_p],
    ),
    "data_add_numbers": (c_int, [c_void_p, c_char_p, c_void_p, c_void_p]),
    "data_free": (None, [c_void_p]),
    "fit": (c_int, [c_void_p] * 5),
    "result_number": (c_double, [c_void_p, c_char_p]),
    "result_length": (c_int64, [c_void_p, c_char_p]),
    "result_number_at": (c_double, [c_void_p, c_char_p, c_int64, c_char_p]),
    "result_free": (None, [c_void_p]),
}


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 1020))


class Library:
    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))
        for name, (returns, takes) in SIGNATURES.items():
            function = getattr(self.c, f"odds_{name}")
            function.restype, function.argtypes = returns, takes

    def call(self, name: str, *arguments: object) -> None:
        error = Error()
        if getattr(self.c, f"odds_{name}")(*arguments, byref(error)):
            raise RuntimeError(error.message.decode())

    def fit(self, x: Array, y: Array, settings: dict[str, str]) -> tuple[Array, float]:
        """The coefficients, intercept first, and the passes that they took."""
        c = self.c
        options, data, result = c.odds_options_new(), c_void_p(), c_void_p()
        try:
            for name, value in (settings | {"target": "y"}).items():
                self.call("options_set", options, name.encode(), value.encode())
            strides = (stride // x.itemsize for stride in x.strides)
            self.call("data_new", len(y), byref(data))
            self.call("data_add_matrix", data, None, x.shape[1], x.ctypes.data, FLOAT64, *strides)
            self.call("data_add_numbers", data, b"y", y.ctypes.data)
            self.call("fit", data, options, None, byref(result))
            terms = range(c.odds_result_length(result, b"coefficients"))
            found = [
                c.odds_result_number_at(result, b"coefficients", j, b"estimate") for j in terms
            ]
            return np.array(found), c.odds_result_number(result, b"passes")
        finally:
            c.odds_result_free(result)
            c.odds_data_free(data)
            c.odds_options_free(options)
