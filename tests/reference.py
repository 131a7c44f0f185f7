"""The paper's formulas and ours as plain loops, to check the array versions against."""

import math


def ppmi(counts, types):
    result = [[0.0] * len(types) for _ in counts]
    for word, row in enumerate(counts):
        for role, seen in enumerate(row):
            if seen:
                same = [other for other in range(len(types)) if types[other] == types[role]]
                total = sum(line[other] for line in counts for other in same)
                word_total, role_total = sum(row[other] for other in same), sum(line[role] for line in counts)
                result[word][role] = max(0.0, math.log(seen * total / (word_total * role_total)))
    return result


def cosine(first, second):
    lengths = math.hypot(*first) * math.hypot(*second)
    return sum(a * b for a, b in zip(first, second, strict=True)) / lengths if lengths else 0.0


def half_down(value):
    return math.ceil(value - 0.5 - 1e-9)


def interpolate(weights, vectors, observed):
    result = []
    for word, own in enumerate(vectors):
        alphas = [1.0 if other == word else cosine(own, theirs) for other, theirs in enumerate(vectors)]
        alphas = [alpha if alpha > 0.5 and seen else 0.0 for alpha, seen in zip(alphas, observed, strict=True)]
        sums = [
            sum(alpha * half_down(row[role]) for alpha, row in zip(alphas, weights, strict=True))
            for role in range(len(weights[0]))
        ]
        result.append([half_down(value / sum(alphas)) ** 2 if sum(alphas) else 0 for value in sums])
    return result


def shrink(counts, cosines, typicality, favour, settings):
    totals = [sum(row) for row in counts]
    result = []
    for word, row in enumerate(counts):
        votes = [
            value**settings.sharpness * total / (total + settings.reliable)
            for value, total in zip(cosines[word], totals, strict=True)
        ]
        span = settings.most_borrowed - settings.least_borrowed
        borrowed = settings.least_borrowed + span * settings.prior / (totals[word] + settings.prior)
        shares = [borrowed * vote / (sum(votes) + settings.doubt) for vote in votes]
        shares[word] = 1 - sum(shares)
        lifts = []
        for role in range(len(row)):
            chance = sum(share * line[role] / total for share, line, total in zip(shares, counts, totals, strict=True))
            lifts.append(chance / (sum(line[role] for line in counts) / sum(totals) + settings.role_floor))
        weights = [lift * math.exp(settings.typicality * typicality[word][role]) for role, lift in enumerate(lifts)]
        unseen = [role for role, seen in enumerate(row) if not seen]
        shortlist = sorted(unseen, key=lambda role: -lifts[role] * favour[role])[: 2 * settings.inferred]
        kept = sorted(shortlist, key=lambda role: -weights[role] * favour[role])[: settings.inferred]
        result.append([weight if row[role] or role in kept else 0 for role, weight in enumerate(weights)])
    return result


def algorithm_1(vectors, word1, word2, arg1, arg2):
    """`vectors` maps a word to its non-zero {role: weight}."""
    relations = []
    for role1, weight1 in vectors[word1].items():
        for role2, weight2 in vectors[word2].items():
            (predicate1, own1), (predicate2, own2) = role1.split("|"), role2.split("|")
            if (own1, own2) == (arg1, arg2) and predicate1 == predicate2:
                relations.append((predicate1, weight1 * weight2))
    return sorted(relations, key=lambda relation: (-relation[1], relation[0]))
