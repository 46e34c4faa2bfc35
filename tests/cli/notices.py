"""Reads the notices of a result."""


def codes(result):
    return {notice["code"] for notice in result["notices"]}
