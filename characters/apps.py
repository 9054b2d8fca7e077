from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from campaigns import ledger
        from characters.tracking import CharacterTracker

        ledger.register(CharacterTracker())
