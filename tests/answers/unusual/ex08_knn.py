import heapq
from itertools import groupby


def k_nearest(X, query, k, distance):
    heap = [(distance(row, query), -i) for i, row in enumerate(X)]
    heapq.heapify(heap)
    return [-heapq.heappop(heap)[1] for _ in range(k)]


def majority_vote(labels):
    return max((len(list(run)), label) for label, run in groupby(sorted(labels)))[1]


def knn_predict(X, y, queries, k, distance):
    def answers():
        for query in queries:
            near = set(k_nearest(X, query, k, distance))
            yield majority_vote(label for i, label in enumerate(y) if i in near)

    return [*answers()]
