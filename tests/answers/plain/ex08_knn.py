def k_nearest(X, query, k, distance):
    pairs = []
    for i in range(len(X)):
        pairs.append([distance(X[i], query), i])
    pairs.sort()
    indices = []
    for i in range(k):
        indices.append(pairs[i][1])
    return indices


def majority_vote(labels):
    best = labels[0]
    for label in labels:
        if labels.count(label) > labels.count(best):
            best = label
    return best


def knn_predict(X, y, queries, k, distance):
    predictions = []
    for query in queries:
        labels = []
        for i in k_nearest(X, query, k, distance):
            labels.append(y[i])
        predictions.append(majority_vote(labels))
    return predictions
