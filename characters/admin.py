from django.contrib import admin

from campaigns.admin import ReadOnlyAdmin
from characters.models import Character


@admin.register(Character)
class CharacterAdmin(ReadOnlyAdmin):
    list_display = fields = ("name", "campaign", "party", "owner", "active", "lost")
    list_filter = ("campaign",)
    search_fields = ("name",)
