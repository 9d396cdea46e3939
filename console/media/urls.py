from django.urls import path

from console.media import views

urlpatterns = [
    path("", views.library, name="media"),
    path("<uuid:media_id>/remove/", views.remove_file, name="remove-media"),
    path("use/", views.use_uploads, name="use-media"),
    path("study.zip", views.download, name="media-export"),
]
