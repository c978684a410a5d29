"""The page that `mazeimg serve` opens.

`static/` is the page, which holds no maze logic. `app` is its JSON API, behind `guards`. The server's own
process only keeps uploads and passes messages: whatever touches a picture is a job, and runs in a worker
process. The jobs are in `solving`, `readings`, `layers`, `hidden`, `downloads` and `sheets`.
"""
