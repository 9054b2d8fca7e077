from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns import house, ledger

        ledger.register(house.CampaignTracker())
        ledger.register(
            ledger.AttributeTracker(
                "party", self.get_model("Party"), {"session": "the party’s session", "clock": "the in-game date"}
            )
        )
