import pytest

from learners.corpus.formats.language import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Le chat dort dans la cuisine pendant que les enfants jouent avec une balle sur la terrasse.",
        "Der Zug fährt nicht nach Berlin, weil die Strecke seit dem Morgen für eine Woche gesperrt ist.",
        "El río cruza la ciudad y llega al mar por una llanura que se inunda con las lluvias del verano.",
        "De trein is vandaag niet op tijd, want er ligt een boom op het spoor van Utrecht naar Gouda.",
        "Поезд сегодня не идёт в Москву, потому что дорога закрыта на всю неделю.",
        "今天的火车不去北京，因为这条铁路从早上开始就关闭了，要到下个星期才能重新开放。",
    ],
)
def test_prose_in_another_language_is_foreign(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Call Ana re: café",
        "Rio de Janeiro, La Paz, Las Palmas de Gran Canaria, Santiago del Estero, Aix en Provence, São José dos Campos",
        "aspirin, ibuprofen, naproxen, diclofenac, celecoxib, meloxicam, ketorolac, etodolac, sulindac, a, b, c, d",
        "for i in range(n): y = x[i] * w + z if y else de(la, el) # update weights, then log loss per step",
        "Tokyo | 東京都千代田区丸の内\n" * 20,
        "Club de Fútbol de la Universidad de León is a football club in San Nicolás de los Garza, north of town.",
    ],
)
def test_notes_lists_tables_and_technical_text_are_not(text):
    assert not is_foreign(text)
