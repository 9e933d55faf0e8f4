"""How often chardet and charset-normalizer read every name of a short, made-up sheet rightly.

uv run --with chardet --with charset-normalizer python -m tests.benchmarks.decoding
"""

import random

import chardet
import charset_normalizer

from cogito_edu.decoding import OF_SHEETS

PLAIN = "Anna Smith, Tom Baker, Mira Gupta, Sam Jones, Omar Haddad, Eva Berg, Li Wei, Max Weber"
WESTERN = [
    "Søren Møller, Bjørn Sæther, Åse Jørgensen, Mads Østergaard, Lærke Sørensen, Håkon Strøm",
    "Jürgen Müller, Jörg Weiß, Käthe Schröder, Björn Krüger, Lena Schäfer, Özlem Köhler",
    "Zoé Lefèvre, François Côté, Hélène Noël, Anaïs Bérard, Jérôme Maître, Inès André",
    "José Muñoz, María Peña, Iñigo Álvarez, Lucía Gómez, Raúl Ibáñez, Sofía Pérez",
    "João Conceição, Inês Gonçalves, António Simões, Luís Araújo, Mário Magalhães",
    "Åsa Lindström, Måns Söderberg, Väinö Mäkelä, Linnéa Åkesson, Päivi Hämäläinen",
    "Niccolò Forlì, Nicolò Cantù, Seán Ó Briain, Zoë Daniëls, Þóra Guðrún, Siân Dubé",
]
CLASSES = {
    "Western": [("cp1252", names) for names in WESTERN],
    "Central": [
        ("cp1250", "Jiří Dvořák, Tomáš Černý, Eliška Veselá, Ondřej Růžička, Zdeněk Šťastný"),
        ("cp1250", "Łukasz Wałęsa, Michał Wójcik, Paweł Dąbrowski, Bożena Zając, Jaś Kamiński"),
    ],
    "Other": [
        ("cp1251", "Пётр Иванов, Юлія Шевчук, Анна Смирнова, Олег Петров, Мария Козлова"),
        ("cp1254", "Ayşe Güneş, Çağla Şahin, İbrahim Doğan, Gülşen Öztürk"),
        ("cp932", "山田 太郎, 佐藤 花子, 鈴木 さくら, 高橋 健"),
        ("gb18030", "王小明, 李华, 张伟, 刘芳, 陈静"),
        ("cp949", "김민준, 이서연, 박지훈, 최수빈"),
    ],
}
CLASSES["UTF-8"] = [("utf-8", names) for each in CLASSES.values() for _, names in each]
AMONG = OF_SHEETS.split()
READERS = {
    "chardet": lambda data: chardet.detect(data, include_encodings=AMONG)["encoding"],
    "charset-normalizer": lambda data: getattr(
        charset_normalizer.from_bytes(data, cp_isolation=AMONG).best(), "encoding", "utf-8"
    ),
}


def sheets(classes):
    """Of 1 to 30 students, up to 4 of whom have a name with other letters than ASCII's."""
    rng = random.Random(0)
    for encoding, own in classes * (280 // len(classes)):
        names = rng.sample(own.split(", "), rng.randint(1, 4))
        names += rng.choices(PLAIN.split(", "), k=rng.choice([0, 2, 8, 26]))
        rng.shuffle(names)
        rows = (f"Participant {n},{name},,10.00\r\n" for n, name in enumerate(names, 101))
        text = "Identifier,Full name,Grade,Maximum Grade\r\n" + "".join(rows)
        yield text, text.encode(encoding)


def main():
    for kind, classes in CLASSES.items():
        made = list(sheets(classes))
        for name, encoding_of in READERS.items():
            right = sum(data.decode(encoding_of(data), "replace") == text for text, data in made)
            print(f"{kind:8} {name:20} {right} of {len(made)}")


if __name__ == "__main__":
    main()
