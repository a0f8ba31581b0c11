from functools import cache

from knn_from_scratch import edit_table


def hamming(a, b):
    return sum(p != q for p, q in zip(a, b, strict=True))


def edit_distance(a, b):
    @cache
    def rest(i, j):
        if i == len(a) or j == len(b):
            return len(a) - i + len(b) - j
        if a[i] == b[j]:
            return rest(i + 1, j + 1)
        return 1 + min(rest(i + 1, j), rest(i, j + 1), rest(i + 1, j + 1))

    return rest(0, 0)


def align(a, b):
    # The table of the reversed words is traced from left to right.
    table = edit_table(a[::-1], b[::-1])

    def steps(i, j):
        while i or j:
            if j and table[i][j] == table[i][j - 1] + 1:
                yield "", b[-j]
                j -= 1
            elif i and table[i][j] == table[i - 1][j] + 1:
                yield a[-i], ""
                i -= 1
            else:
                yield a[-i], b[-j]
                i, j = i - 1, j - 1

    return list(steps(len(a), len(b)))
