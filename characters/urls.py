from django.urls import path

from characters import views

urlpatterns = [
    path("party/", views.party, name="party"),
    path("characters/new/", views.new, name="character-new"),
    path("characters/<uuid:character_id>/edit/", views.edit, name="character-edit"),
    path("characters/<uuid:character_id>/take/", views.take, name="character-take"),
]
