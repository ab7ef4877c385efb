"""Random schemas and documents from one small stock of values, so that they often fit and often only just fail."""
KEYS = ["a", "b", "ab", "x1", "é", "a/b", ""]
NUMBERS = [0, 1, 1.0, -1, 2, 2.5, -0.5, 3, 6, 10, 1e2, 2**53, 2**53 + 1, 2**64 + 1, -2**63]
STRINGS = ["", "a", "ab", "abc", "x1", "é", "😀", "😀😀", "A b", "1", 'q"\\']
PATTERNS = ["^a", "b$", "^.$", "^.{2}$", "[0-9]", "^[a-z]*$", "a|é", "^(?!a)", "^[^a]+$", "\\u00e9", "^(a|b)+c?$", ""]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]
REFERENCES = ["#/definitions/plain", "#/definitions/a~1b%20c", "#/$defs/list/allOf/0"]


def value(random, depth=2, booleans=True):
    kind = random.choice("nnss_" + "aaoo" * (depth > 0))
    if kind == "a":
        # The oracle's own comparison takes true for 1 inside some lists.
        return [value(random, depth - 1, False) for _ in range(random.randrange(4))]
    if kind == "o":
        return {key: value(random, depth - 1, booleans) for key in random.sample(KEYS, random.randrange(5))}
    return random.choice({"n": NUMBERS, "s": STRINGS, "_": [None, True, False] if booleans else [None]}[kind])


def schema(random, depth, references=(), inner_references=()):
    """`inner_references` are safe only below a keyword that goes into the value."""
    def same():
        return schema(random, depth - 1, references, inner_references)

    def inner():
        return schema(random, depth - 1, [*references, *inner_references])

    def some(make):
        return [make() for _ in range(random.randint(1, 3))]

    def keys():
        return random.sample(KEYS, random.randint(1, 3))

    if random.random() < 0.08:
        return random.random() < 0.6
    if references and random.random() < 0.15:
        return {"$ref": random.choice(references)}
    makers = [
        lambda: {"type": random.choice([random.choice(TYPES), random.sample(TYPES, 4)])},
        lambda: {"enum": some(lambda: value(random, 1)) + random.sample(NUMBERS, 3) + random.sample(STRINGS, 3)},
        lambda: {"const": value(random, 1)},
        lambda: {random.choice(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]): random.choice(NUMBERS)},
        lambda: {"multipleOf": random.choice([1, 2, 3, 0.5])},
        lambda: {random.choice(["min", "max"]) + random.choice(["Length", "Items", "Properties"]): random.randrange(4)},
        lambda: {"pattern": random.choice(PATTERNS)},
        lambda: {"uniqueItems": random.random() < 0.9},
        lambda: {"required": keys()},
    ]
    if depth:
        makers += [
            lambda: {"items": inner()},
            lambda: {"items": some(inner), "additionalItems": inner()},
            lambda: {random.choice(["contains", "propertyNames", "additionalProperties"]): inner()},
            lambda: {"properties": {key: inner() for key in keys()}},
            lambda: {"properties": {key: True for key in keys()}, "additionalProperties": inner()},
            lambda: {"patternProperties": {random.choice(PATTERNS[:-1]): inner()}, "additionalProperties": inner()},
            lambda: {"dependencies": {key: random.choice([keys, same])() for key in keys()}},
            lambda: {random.choice(["allOf", "anyOf", "oneOf"]): some(same)},
            lambda: {"not": same()},
            lambda: {word: same() for word in random.sample(["if", "then", "else"], random.randint(2, 3))},
        ]
    return {word: content for _ in range(random.randint(1, 3)) for word, content in random.choice(makers)().items()}


def whole_schema(random):
    return {"allOf": [schema(random, 3, REFERENCES, ["#"])], "$defs": {"list": {"allOf": [schema(random, 1)]}},
            "definitions": {"plain": schema(random, 1), "a/b c": schema(random, 1, REFERENCES[:1])}}
