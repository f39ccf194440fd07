tick-all = Tick all
untick-all = Untick all
empty = empty
form-has-lapsed-and-nothing = the form has lapsed, and nothing was done; fill it in again
form-was-not-sent-from-this-site = the form was not sent from this site
done = Done
you-may-not-do-this = You may not do this
not-found = Not found
try-again-in-moment = Try again in a moment
that-was-not-done = That was not done
to-first-page = To the first page
there-is-no-such-page = there is no such page
token-has-expired = the token has expired
field-fault = “{$label}” {$fault}
see-what-was-done = See what was done
this-form-has-been-carried = This form has been carried out
back-to-form = Back to the form
go-back = Go back
file-is-larger-than-16 = the file is larger than 16 MiB
file-stopped-arriving = the file stopped arriving
form-has-too-many-fields = the form has over {$most} fields
search = Search
other-language = Русский
sign-out = Sign out
what-you-had-typed-on-this-page = What you had typed on this page is no longer kept.
saved-now-label = Saved now:
not-yet = not yet
sign-in = Sign in
your-sign-in-has-expired = Your sign-in has expired. Nothing was posted. Sign in, and you will be back on your page.
sign-in-with-platform = Sign in with the platform
this-is-demo = This is the demo. All of its money is made up.
your-platform-token = Your platform token
sign-in-sign-in = Sign in
there-is-nothing-here = There is nothing here.
month-of-year = { $month ->
        [m1] January
        [m2] February
        [m3] March
        [m4] April
        [m5] May
        [m6] June
        [m7] July
        [m8] August
        [m9] September
        [m10] October
        [m11] November
       *[m12] December
    } {$year}
earlier = Earlier
ticks-have-changed = The ticks have changed. Add them up again.
choose-file = choose a file
as-usual = As usual
encoding = Encoding
sheet = Sheet
