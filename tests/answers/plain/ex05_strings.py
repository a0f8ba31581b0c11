from knn_from_scratch import edit_table


def hamming(a, b):
    if len(a) != len(b):
        raise ValueError("the lengths are different")
    count = 0
    for i in range(len(a)):
        if a[i] != b[i]:
            count += 1
    return count


def edit_distance(a, b):
    table = []
    for i in range(len(a) + 1):
        table.append([0] * (len(b) + 1))
        table[i][0] = i
    for j in range(len(b) + 1):
        table[0][j] = j
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            above = table[i - 1][j] + 1
            left = table[i][j - 1] + 1
            diagonal = table[i - 1][j - 1]
            if a[i - 1] != b[j - 1]:
                diagonal += 1
            table[i][j] = min(above, left, diagonal)
    return table[len(a)][len(b)]


def align(a, b):
    table = edit_table(a, b)
    i = len(a)
    j = len(b)
    pairs = []
    while i > 0 or j > 0:
        if i > 0 and table[i][j] == table[i - 1][j] + 1:
            pairs.append((a[i - 1], ""))
            i -= 1
        elif j > 0 and table[i][j] == table[i][j - 1] + 1:
            pairs.append(("", b[j - 1]))
            j -= 1
        else:
            pairs.append((a[i - 1], b[j - 1]))
            i -= 1
            j -= 1
    pairs.reverse()
    return pairs
