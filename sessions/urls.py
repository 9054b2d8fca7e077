from django.urls import path

from sessions.views import calls, fighting, log, sheet, table

urlpatterns = [
    path("", table.enter, name="campaign"),
    path("table/<uuid:party_id>/", table.table, name="table"),
    path("table/<uuid:party_id>/stream/", table.stream, name="table-stream"),
    path("table/<uuid:party_id>/start/", table.start_session, name="session-start"),
    path("table/<uuid:party_id>/notes/", log.add_note, name="note-add"),
    path("table/<uuid:party_id>/panel/<slug:tab>/", table.panel, name="panel"),
    path("table/<uuid:party_id>/fight/", fighting.fight, name="fight"),
    path("foes/<uuid:foe_id>/", fighting.foe, name="foe"),
    path("blows/<uuid:blow_id>/", fighting.blow, name="blow"),
    path("characters/<uuid:character_id>/attack/", fighting.attack, name="attack"),
    path("cards/<uuid:character_id>/", table.card, name="card"),
    path("calls/<uuid:call_id>/", calls.manage, name="call"),
    path("seats/<uuid:seat_id>/", calls.answer_for, name="answer-for"),
    path("log/<uuid:entry_id>/", log.act_on_entry, name="entry"),
    path("log/<uuid:entry_id>/note/", log.rewrite_note, name="note-rewrite"),
    path("journal/", log.journal, name="journal"),
    path("journal/between/", log.session_log, name="between-sessions"),
    path("journal/<uuid:session_id>/", log.session_log, name="session"),
    path("journal/<uuid:session_id>/end/", table.end_session, name="session-end"),
    path("characters/<uuid:character_id>/", sheet.sheet, name="sheet"),
    path("characters/<uuid:character_id>/stream/", sheet.stream, name="sheet-stream"),
    path("characters/<uuid:character_id>/history/", log.history, name="history"),
    path("characters/<uuid:character_id>/raise/<uuid:roll_id>/", sheet.raise_roll, name="raise"),
    path("characters/<uuid:character_id>/roll/", sheet.roll, name="roll"),
    path("characters/<uuid:character_id>/answer/<uuid:seat_id>/", sheet.answer, name="answer"),
]
