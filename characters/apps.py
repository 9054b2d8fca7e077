from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from campaigns import ledger
        from campaigns.live import painting
        from catalog import effects
        from characters import building, previewing
        from characters.tracking import CharacterTracker

        ledger.register(CharacterTracker())
        ledger.register(ledger.AttributeTracker("wish", self.get_model("Wish"), {"waiting": "the request for {}"}))
        painting.register(building.PAGE, building.paint)
        effects.register(previewing.effects_of)
