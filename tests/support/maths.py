"""Matrices as 16 numbers, row by row."""


def multiply(a, b):
    return [sum(a[4 * row + k] * b[4 * k + column] for k in range(4)) for row in range(4) for column in range(4)]


def inverse_of_axes(c):
    """Of a matrix that only turns, mirrors and scales evenly."""
    square = sum(value * value for value in c[:3])
    return [c[4 * column + row] / square if row < 3 and column < 3 else float(row == column)
            for row in range(4) for column in range(4)]


def position(matrix):
    return [matrix[3], matrix[7], matrix[11]]


def linear_part(matrix):
    return matrix[0:3] + matrix[4:7] + matrix[8:11]


def assert_close(actual, expected, tolerance=1e-5, scale=None):
    """Within a tolerance that is relative to the largest expected number."""
    scale = max(abs(value) for value in expected) if scale is None else scale
    assert len(actual) == len(expected)
    assert all(abs(a - b) <= tolerance * scale + 1e-12 for a, b in zip(actual, expected)), f"{actual} != {expected}"
