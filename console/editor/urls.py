from django.urls import URLPattern, URLResolver, include, path, re_path

from console.editor import creating, deleting, files, next_agent, outline, parts, preview

NUMBER = "[1-9][0-9]{0,2}"
STEPS = f"/steps(?:/{NUMBER}(?:/questions(?:/{NUMBER})?)?)?"
PART = f"^design/(?P<address>basics|pool|(?:play|judge)(?:{STEPS})?)/"

of_a_study = [
    path("design/", outline.outline, name="design"),
    re_path(PART + "$", parts.edit, name="design-part"),
    re_path(PART + "arrange/$", outline.arrange, name="design-arrange"),
    path("design/preview/<str:kind>/<int:number>/", preview.preview, name="preview"),
    path("design/study.yaml", files.export, name="design-export"),
    path("design/import/", files.import_version, name="design-import"),
    path("duplicate/", creating.duplicate, name="duplicate"),
    path("next-agent/", next_agent.next_agent, name="next-agent"),
    path("delete/", deleting.delete, name="delete-study"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("new/", creating.new, name="new-study"),
    path("studies/<slug:slug>/", include(of_a_study)),
]
