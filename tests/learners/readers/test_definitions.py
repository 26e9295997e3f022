"""Which kinds vouch for a thing."""

METALS = [f"{start}{end}ium" for start in ("bar", "cor", "dal", "fen", "gal", "hol") for end in ("an", "et", "ov")]
ELEMENTS = {"categories": {"element": {"seeds": METALS[:8]}}}


def about(name, definition, more=""):
    return {"title": name, "text": f"{name.title()} is {definition}. {more.format(name)}"}


def elements(mind, *others):
    use = "Miners dig {0} from deep mines. An atom of {0} has many electrons. Chemists melt {0} in furnaces."
    documents = [about(name, "an element and a metal", use) for name in METALS]
    reader = mind([*documents, *(about(*each, use) for each in others[:2]), *others[2:]], ELEMENTS)
    reader.learn(3)
    return reader


def test_a_noun_for_several_members_is_no_member_but_one_for_other_things_is(mind):
    prizes = [about(name, "a gold", "Runners want {0}.") for name in ("Laurel", "Plaque", "Trophy")]
    reader = elements(mind, ("gold", "an element"), ("metal", "an element"), *prizes)
    gold, metal = (reader.findings[name, "element", ""].probability for name in ("gold", "metal"))
    assert 1 - gold < (1 - metal) / 3


def test_a_qualified_kind_shares_the_doubt_that_its_noun_is_under(mind):
    coins = [name.replace("ium", "o") for name in METALS]
    use = "The price is ten {0}s. She paid in {0}s at the market. Banks exchange {0}s for gold."
    documents = [about(name, "an amount" if number < 3 else "a currency", use) for number, name in enumerate(coins)]
    amounts = {"dose": "medicine", "yield": "grain", "load": "cargo", "rainfall": "water", "ration": "food"}
    documents += [about(name, f"an amount of {stuff}", "Nobody measured {0} today.") for name, stuff in amounts.items()]
    reader = mind(documents, {"categories": {"currency": {"seeds": coins[:8]}}})
    reader.learn(3)
    assert {(name, "currency", "") for name in coins} <= reader.beliefs
    assert max(reader.findings[name, "currency", ""].scores["definitions"] for name in amounts) < 0.7
