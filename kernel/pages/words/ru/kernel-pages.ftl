tick-all = Отметить все
untick-all = Снять отметки
empty = пусто
form-has-lapsed-and-nothing = форма устарела, ничего не сделано; заполните её заново
form-was-not-sent-from-this-site = форма отправлена не с этого сайта
done = Выполнено
you-may-not-do-this = Недостаточно прав
not-found = Не найдено
try-again-in-moment = Повторите чуть позже
that-was-not-done = Не выполнено
to-first-page = На первую страницу
there-is-no-such-page = такой страницы нет
token-has-expired = срок токена истёк
field-fault = «{$label}»: {$fault}
see-what-was-done = Посмотреть результат
this-form-has-been-carried = Эта форма уже выполнена
back-to-form = Вернуться к форме
go-back = Вернуться
file-is-larger-than-16 = файл больше 16 МиБ
file-stopped-arriving = загрузка файла прервалась
form-has-too-many-fields = в форме больше {$most} полей
search = Поиск
other-language = English
sign-out = Выйти
what-you-had-typed-on-this-page = Введённое на этой странице больше не хранится.
saved-now-label = Сейчас сохранено:
not-yet = ещё нет
sign-in = Вход
your-sign-in-has-expired = Срок входа истёк. Ничего не проведено. Войдите, и вы вернётесь на свою страницу.
sign-in-with-platform = Войти через платформу
this-is-demo = Это демонстрация. Все суммы вымышлены.
your-platform-token = Ваш токен платформы
sign-in-sign-in = Войти
there-is-nothing-here = Здесь ничего нет.
month-of-year = { $month ->
        [m1] январь
        [m2] февраль
        [m3] март
        [m4] апрель
        [m5] май
        [m6] июнь
        [m7] июль
        [m8] август
        [m9] сентябрь
        [m10] октябрь
        [m11] ноябрь
       *[m12] декабрь
    } {$year}
earlier = Ранее
ticks-have-changed = Отметки изменились. Пересчитайте.
choose-file = выберите файл
as-usual = Обычная
encoding = Кодировка
sheet = Лист
