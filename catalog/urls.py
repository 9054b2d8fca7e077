from django.urls import path

from catalog import views

urlpatterns = [
    path("rules/", views.reference, name="reference"),
    path("bestiary/", views.bestiary, name="bestiary"),
    path("tables/", views.own_rows, name="own-rows"),
    path("tables/<slug:kind>/", views.own_row, name="own-row-add"),
    path("tables/<slug:kind>/<uuid:row_id>/", views.own_row, name="own-row"),
]
