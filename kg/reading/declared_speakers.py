"""Add the speakers whom the file's structure names, as a chat log or a screenplay does, in any language."""

from bisect import bisect_left
from dataclasses import replace
from operator import attrgetter

from kg.reading.book import Book
from kg.reading.discourse.characters import Characters


def add_declared_speakers(book: Book) -> None:
    characters = Characters(book)
    for scene in book.scenes:
        credited, speech = scene.found.credited, scene.found.speech
        for name in dict.fromkeys(scene.voices.names):
            if who := characters.named(name):
                credited[name] = who
                if name not in book.entities[who].names:
                    book.entities[who].names.append(name)
        for start, end, speaker in scene.voices.speech or ():
            index = bisect_left(speech, start, key=attrgetter("start"))
            if speaker and index < len(speech) and speech[index].end <= end:
                speech[index] = replace(speech[index], speaker=speech[index].speaker or credited.get(speaker))
