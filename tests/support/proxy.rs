use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::Notify,
    task::{JoinHandle, JoinSet},
};
use url::Url;

/// A network between the wallet and a server, which a test can break.
pub struct Proxy {
    /// The server's URL, by way of this proxy.
    pub url: String,
    state: Arc<State>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    is_down: AtomicBool,
    cut: Notify,
    silence: Notify,
    fatal_request: Mutex<Option<&'static str>>,
    lost_replies: AtomicUsize,
}

impl Proxy {
    pub async fn to(server: &str) -> Self {
        let mut url = Url::parse(server).unwrap();
        let target = format!("{}:{}", url.host_str().unwrap(), url.port().expect("the server's URL names its port"));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let state = Arc::<State>::default();
        let shared = Arc::clone(&state);
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                connections.spawn(relay(client, target.clone(), Arc::clone(&shared)));
            }
        });
        Self { url: url.into(), state, task }
    }

    /// Ends every connection.
    pub fn cut(&self) {
        self.state.cut.notify_waiters();
    }

    /// The connections that are open carry nothing more, and neither end is told.
    pub fn silence(&self) {
        self.state.silence.notify_waiters();
    }

    pub fn set_down(&self, is_down: bool) {
        self.state.is_down.store(is_down, SeqCst);
        self.cut();
    }

    /// The next request that holds this text reaches the server, and its connection ends before any reply.
    pub fn lose_reply_to(&self, text: &'static str) {
        *self.state.fatal_request.lock().unwrap() = Some(text);
    }

    pub fn open_connections(&self) -> usize {
        // One is this proxy's own, and one its listener's.
        Arc::strong_count(&self.state) - 2
    }

    pub fn lost_replies(&self) -> usize {
        self.state.lost_replies.load(SeqCst)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn relay(mut client: TcpStream, target: String, state: Arc<State>) -> std::io::Result<()> {
    /// Enough for the server to act on the request.
    const LAST_MOMENTS: Duration = Duration::from_millis(150);
    let mut cut = std::pin::pin!(state.cut.notified());
    if state.is_down.load(SeqCst) {
        return Ok(());
    }
    let mut server = TcpStream::connect(target).await?;
    [&client, &server].into_iter().try_for_each(|socket| socket.set_nodelay(true))?;
    let ((mut requests, mut to_client), (mut replies, mut to_server)) = (client.split(), server.split());
    let deaf = Notify::new();
    let upwards = async {
        let mut buffer = vec![0; 64 << 10];
        while let length @ 1.. = requests.read(&mut buffer).await? {
            let holds = |text: &mut &str| buffer[..length].windows(text.len()).any(|part| part == text.as_bytes());
            if state.fatal_request.lock().unwrap().take_if(holds).is_some() {
                state.lost_replies.fetch_add(1, SeqCst);
                deaf.notify_one();
            }
            to_server.write_all(&buffer[..length]).await?;
        }
        Ok(())
    };
    let downwards = async {
        tokio::select! {
            biased;
            () = deaf.notified() => tokio::time::sleep(LAST_MOMENTS).await,
            _ = tokio::io::copy(&mut replies, &mut to_client) => {}
        }
        Ok(())
    };
    tokio::select! {
        ended = upwards => return ended,
        ended = downwards => return ended,
        () = &mut cut => return Ok(()),
        () = state.silence.notified() => {}
    }
    cut.await;
    Ok(())
}
