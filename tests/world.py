"""A small invented world whose truth is known, with text about it and an ontology for it."""

import json
import random
from dataclasses import dataclass
from itertools import product

SEEDS = 8

CITY = [
    "{0} is a city in {1}.",
    "The mayor of {0} opened a new school.",
    "She moved to downtown {0} last year.",
    "They live in a suburb of {0} now.",
    "The streets of {0} were crowded.",
    "The city of {0} lies in the north of {1}.",
]
COUNTRY = [
    "{0} is a country with a long coast.",
    "The president of {0} signed the treaty.",
    "The army invaded {0} in the spring.",
    "He was the ambassador to {0} for years.",
    "The government of {0} raised taxes.",
]
PAINTER = [
    "{0} was a painter of landscapes.",
    "The museum bought a portrait by {0} at auction.",
    "{0} painted the ceiling of the chapel.",
    "Critics admired the canvases of {0} greatly.",
]


@dataclass
class World:
    countries: list[str]
    cities: dict[str, str]
    """Each with its country."""
    painters: list[str]
    documents: list[dict[str, str]]

    @classmethod
    def invent(cls, size=40, seed=0):
        chance = random.Random(seed)
        stems = ["".join(parts).title() for parts in product("bdgkmptvz", "aeiou", ["lv", "rm", "nd", "sk"], "aiou")]
        chance.shuffle(stems)
        countries = [f"{stems.pop()}nia" for _ in range(size)]
        cities = {f"{stems.pop()}burg": country for country in countries * 2}
        painters = [f"{stems.pop()} {stems.pop()}tti" for _ in range(size)]
        topics = [((name,), COUNTRY) for name in countries] + [(pair, CITY) for pair in cities.items()]
        documents = [
            {"title": names[0], "text": " ".join(form.format(*names) for form in forms if chance.random() < 0.85)}
            for names, forms in topics + [((name,), PAINTER) for name in painters]
        ]
        return cls(countries, cities, painters, documents)

    @property
    def truth(self):
        """Every true (subject, predicate, object)."""
        members = {"country": self.countries, "city": self.cities, "painter": self.painters}
        members["place"] = [*self.countries, *self.cities]
        facts = {(name, category, "") for category, names in members.items() for name in names}
        return facts | {(city, "cityIn", country) for city, country in self.cities.items()}

    @property
    def ontology(self):
        pairs = list(self.cities.items())[:SEEDS]
        categories = {
            "place": {},
            "country": {"parents": ["place"], "seeds": self.countries[:SEEDS]},
            "city": {"parents": ["place"], "seeds": [city for city, _ in pairs]},
            "painter": {"seeds": self.painters[:SEEDS]},
        }
        relations = {"cityIn": {"domain": "city", "range": "country", "functional": True, "seeds": pairs}}
        return json.dumps({"categories": categories, "relations": relations}, indent=1)

    def write(self, folder):
        """Returns the paths of the ontology and of the corpus."""
        ontology, corpus = folder / "ontology.yaml", folder / "corpus.jsonl"
        ontology.write_text(self.ontology)
        corpus.write_text("".join(json.dumps(document) + "\n" for document in self.documents))
        return ontology, corpus
