command-jobs = See and stop standing jobs
job-add = Standing job: { $task }
job-question = Each time, ask the web: { $question }
job-limits = It can change nothing without a card. /jobs stops it.
job-heading = Standing jobs
job-none = No standing jobs. To make one, write something like “Every Friday, look up what is on for children this weekend”.
job-stop = Stop { $number }: { $task }
job-failed = ⚠️ A standing job failed: { $task }
    If it repeats, I will try again at its next time, and will not tell you of further failures until it has worked.
