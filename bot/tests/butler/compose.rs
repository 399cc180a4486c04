//! The real Dockerfile and compose file, with the stand-ins on the stack's own network.
//! `make compose-test` prepares the base image and runs this.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::automations::{OTHER_SECRET, SECRET, webhook};
use crate::home::{Home, OWNER, eventually};
use crate::packages::{CLONE, REPOSITORY};
use crate::stand_in::model::{KEY, call, say};
use crate::stand_in::telegram::TOKEN;

/// An image of this machine's Node, which runs the workflow that compose mounts for n8n.
const STAND_IN_N8N: &str = r#"
    node=$(readlink -f "$(command -v node)")
    tar -ch "$node" $(ldd "$node" | grep -o '/[^ ]*') $(ls -d /usr/share/nodejs 2>/dev/null) \
        -C bot/tests/butler/automations n8n.js knock.js 2>/dev/null |
    docker import -c "ENTRYPOINT [\"$node\"]" -c 'CMD ["/n8n.js", "/butler/workflow.json", "0.0.0.0", "5678"]' - "$N8N_IMAGE"
"#;

/// A copy of the repository, as a user's clone would be, run as a compose project.
struct Stack {
    folder: TempDir,
    name: String,
}

impl Stack {
    fn new() -> Self {
        let stack = Self { folder: TempDir::new().unwrap(), name: format!("butlertest{}", std::process::id()) };
        stack.shell(CLONE);
        stack.shell("cp .env.example .env");
        stack.shell(STAND_IN_N8N);
        stack
    }

    fn attempt(&self, script: &str) -> Option<String> {
        let compose = r#"compose() { if docker compose version >/dev/null 2>&1; then docker compose "$@"; else docker-compose "$@"; fi; }"#;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("{compose}\n{script}")])
            .current_dir(&self.folder)
            .env("REPOSITORY", REPOSITORY)
            .env("COMPOSE_PROJECT_NAME", &self.name)
            .env("COMPOSE_PROFILES", "n8n")
            .env("N8N_IMAGE", format!("{}-n8n", self.name));
        let output = shell.stderr(Stdio::inherit()).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        println!("$ {script}\n{printed}");
        output.status.success().then_some(printed)
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        self.attempt(script).expect(script)
    }

    fn inspect(&self, what: &str) -> Value {
        serde_json::from_str::<Value>(&self.shell(&format!("docker inspect {what}"))).unwrap()[0].take()
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        self.attempt("compose logs; compose down --volumes --rmi local; docker rmi $N8N_IMAGE");
        self.attempt("docker image prune --force --filter label=stand-in=$BUILD_IMAGE");
    }
}

/// One test, because building the image is nearly all of its time.
#[test]
#[ignore = "needs Docker: run `make compose-test`"]
fn the_stack_pairs_approves_researches_guards_n8n_and_keeps_its_data() {
    let stack = Stack::new();
    stack.shell("compose build --force-rm && compose up --no-start");
    let network = stack.inspect(&format!("{}_default", stack.name));
    let mut home = Home::on(network["IPAM"]["Config"][0]["Gateway"].as_str().unwrap().parse().unwrap());
    home.env.retain(|name, _| !["BUTLER_HOME", "BUTLER_OWNER"].contains(name));
    let settings: String = home.env.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
    fs::write(stack.folder.path().join(".env"), format!("{settings}BUTLER_WEBHOOK_SECRETS={SECRET}\n")).unwrap();
    let hook = webhook("my_automation", "http://n8n:5678/webhook/my_automation");
    fs::write(stack.folder.path().join("butler.toml"), hook).unwrap();
    stack.shell("docker cp butler.toml $(compose ps -a -q butler):/data/ && compose up -d");

    let code = eventually("the link in the log", || {
        Some(stack.shell("compose logs").split_once("?start=")?.1.lines().next()?.to_owned())
    });
    home.post(&format!("/start {}", code.trim()));
    home.sees("Paired");
    home.model.will([call("calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"})), say("On a card.")]);
    home.post("Dentist Tuesday at 3");
    home.sees("On a card.");
    home.press(OWNER, &home.sees("Approve this?"), "Approve");
    home.sees("approved by Ann");

    let page =
        home.web.page("/pool", "Town pool", "<p>The pool opens at nine on Sunday, and at seven on weekdays.</p>");
    home.model.will([call("research", json!({"question": "When does the pool open on Sunday?"})), say("At nine.")]);
    home.post("When does the pool open on Sunday?");
    assert_eq!(home.sees("At nine.").links, [page]);
    assert!(home.model.result().contains("opens at nine on Sunday"));

    only_the_butler_can_start_a_workflow(&stack, &home);

    let id = stack.shell("compose ps -q butler");
    let id = id.trim();
    stack.shell(&format!("docker exec {id} research-worker selftest"));
    let files = stack.shell(&format!("docker export {id} | tar -t | grep bin/."));
    assert!(
        files.lines().all(|file| ["butler", "research-worker", "docker-init"].iter().any(|name| file.ends_with(name))),
        "{files}"
    );
    eventually("health", || (stack.inspect(id)["State"]["Health"]["Status"] == "healthy").then_some(()));
    let container = stack.inspect(id);
    let host = &container["HostConfig"];
    assert_eq!(
        (&container["Config"]["User"], &host["ReadonlyRootfs"], &host["CapDrop"]),
        (&json!("65532:65532"), &json!(true), &json!(["ALL"]))
    );
    assert_eq!((&host["SecurityOpt"], &host["PortBindings"]), (&json!(["no-new-privileges:true"]), &json!({})));
    assert!(host["Memory"].as_i64() > Some(0) && host["PidsLimit"].as_i64() > Some(0));
    assert_eq!(container["Mounts"].as_array().unwrap().len(), 1);

    secrets_come_from_files_and_only_the_butler_reaches_a_local_model(&stack, &home);
    let id = stack.shell("compose ps -q butler");
    let id = id.trim();
    stack.shell("compose stop");
    assert_eq!(stack.inspect(id)["State"]["ExitCode"], 0);
    stack.shell("compose down");
    let agenda = stack.shell("compose run --rm -T butler agenda --from 2030-01-08 --to 2030-01-09 --json");
    assert!(agenda.contains("Dentist") && agenda.contains("2030-01-08T15:00:00+01:00"), "{agenda}");
}

fn only_the_butler_can_start_a_workflow(stack: &Stack, home: &Home) {
    home.model.will([call("my_automation", json!({})), say("Waiting for your tap.")]);
    home.post("Water the garden");
    home.sees("Waiting for your tap.");
    home.press(OWNER, &home.sees("Approve this?"), "Approve");
    home.sees("It ran");

    let (inside, outside) = (format!("{}_automations", stack.name), format!("{}_default", stack.name));
    let n8n = stack.inspect("$(compose ps -q n8n)");
    assert_eq!((&n8n["HostConfig"]["PortBindings"], &stack.inspect(&inside)["Internal"]), (&json!({}), &json!(true)));
    let knock = |network: &str, host: &Value, secret: &str| {
        let host = host["IPAddress"].as_str().unwrap();
        stack.shell(&format!("docker run --rm --network {network} $N8N_IMAGE /knock.js {host} {secret}"))
    };
    let addresses = n8n["NetworkSettings"]["Networks"].as_object().unwrap();
    for address in addresses.values() {
        assert_eq!(knock(&outside, address, SECRET), "no route\n", "with the key, outside the network");
    }
    assert_eq!(knock(&inside, &addresses[&inside], OTHER_SECRET), "401\n", "inside the network, without the key");
    assert_eq!(knock(&inside, &addresses[&inside], SECRET), "200\n", "with both");
    assert_eq!(stack.shell("compose logs n8n").matches("ran {").count(), 2);

    let editor = stack.shell("compose -f compose.yaml -f docker/n8n/editor.yaml config");
    assert!(editor.contains("127.0.0.1:5678") || editor.contains("host_ip: 127.0.0.1"), "{editor}");
}

fn secrets_come_from_files_and_only_the_butler_reaches_a_local_model(stack: &Stack, home: &Home) {
    stack.shell(&format!(
        "mkdir -m 700 secrets && echo {TOKEN} > secrets/telegram_token && echo {KEY} > secrets/model_key &&
        chmod 644 secrets/* && sed -i 's/=.*SECRET-.*/=/' .env && echo COMPOSE_FILE=compose.yaml:docker/secrets.yaml >> .env &&
        compose up -d butler"
    ));
    home.model.will([say("Still here.")]);
    home.post("Are you there?");
    home.sees("Still here.");
    let butler = stack.inspect("$(compose ps -q butler)");
    assert!(![TOKEN, KEY].iter().any(|secret| butler.to_string().contains(secret)), "{butler}");

    // Any image serves to show where compose puts it.
    stack.shell("OLLAMA_IMAGE=$N8N_IMAGE COMPOSE_PROFILES=ollama compose up --no-start ollama");
    let ollama = stack.inspect(&format!("$(docker ps -aq --filter volume={}_ollama)", stack.name));
    let networks = |container: &Value| container["NetworkSettings"]["Networks"].as_object().unwrap().clone();
    let model = format!("{}_model", stack.name);
    assert!(networks(&ollama).keys().eq([&model]) && networks(&butler).contains_key(&model));
    assert_eq!(ollama["HostConfig"]["PortBindings"], json!({}));
    stack.shell(&format!("docker rm {}", ollama["Id"]));
}
