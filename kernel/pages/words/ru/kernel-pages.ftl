## src/card.rs

tick-all = Отметить все
untick-all = Снять отметки

## src/field.rs

empty = пусто

## src/gate.rs

form-has-lapsed-and-nothing = форма устарела, ничего не сделано; заполните её заново
form-was-not-sent-from-this-site = форма отправлена не с этого сайта

## src/page.rs

done = Выполнено
you-may-not-do-this = Недостаточно прав
not-found = Не найдено
try-again-in-moment = Повторите чуть позже
that-was-not-done = Не выполнено
to-first-page = На первую страницу

## src/request.rs

there-is-no-such-page = такой страницы нет
token-has-expired = срок токена истёк
field-fault = «{$label}»: {$fault}

## src/session.rs

token-is-too-long = токен слишком длинный

## src/step.rs

see-what-was-done = Посмотреть результат
this-form-has-been-carried = Эта форма уже выполнена
back-to-form = Вернуться к форме
go-back = Вернуться

## src/upload.rs

file-is-larger-than-16 = файл больше 16 МиБ
file-stopped-arriving = загрузка файла прервалась

## templates/base.html

search = Поиск
other-language = English
sign-out = Выйти
what-you-had-typed-on-this-page = Введённое на этой странице больше не хранится.

## templates/field.html

saved-now-label = Сейчас сохранено:

## templates/page.html

not-yet = ещё нет

## templates/sign_in.html

sign-in = Вход
your-sign-in-has-expired = Срок входа истёк. Ничего не проведено. Войдите, и вы вернётесь на свою страницу.
sign-in-with-platform = Войти через платформу
this-is-demo = Это демонстрация. Все суммы вымышлены.
your-platform-token = Ваш токен платформы
sign-in-sign-in = Войти

## templates/table.html

there-is-nothing-here = Здесь ничего нет.
