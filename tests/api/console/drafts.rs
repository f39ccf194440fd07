//! A form under way is kept in the store, and is carried out once.

use reqwest::multipart::{Form, Part};

use super::*;

#[apply(in_the_console!)]
async fn a_form_outlives_its_server_its_sign_in_and_a_colleagues_files(c: &Console) {
    c.go("/letters/2").await;
    c.fill("[name=amount3]", "10 000").await;
    let form = c.address().await;
    c.submit("adjust", "In part").await;
    c.sees("Post this?").await;
    let question = c.address().await;

    for _ in 0..6 {
        let form = Form::new().part("file", Part::bytes(vec![b';'; 15 << 20]).file_name("large.csv"));
        let upload = http().post(format!("{}/console/bank", c.api.0.base)).header("origin", &c.api.0.base);
        let upload = upload.header("cookie", c.api.cookie(&token(CHIEF, AGENCY)).await).multipart(form);
        assert_eq!(upload.send().await.unwrap().status(), 303);
    }
    assert_eq!(c.app.number(&format!("SELECT count(*) FROM drafts WHERE owner = '{CHIEF}'")).await, 4);
    c.sign_in(CHIEF).await;
    c.open(&question).await;
    c.sees("The form has lapsed").await;

    c.sign_in(FINANCE).await;
    let another = Api::start(&c.app).await;
    c.open(&question.replace(&c.api.0.base, &another.0.base)).await;
    c.press("Русский").await;
    c.sees("In part").await;
    c.press("English").await;
    c.sees("Post this?").await;
    c.confirm_unseen().await;
    c.confirm().await;
    c.sees("Posted. Facts: 3.").await;
    assert_eq!(c.run("return document.querySelector('.notice.bad')").await, Value::Null);

    c.open(&question).await;
    c.sees("This form has been carried out").await;
    c.open(&form).await;
    c.sees("This form has been posted").await;
    assert_eq!(c.facts().await, 79);
}
