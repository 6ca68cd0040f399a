// The texts that the rules were written against, all model-written. `§` stands where the credential goes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hex, mixed, upper } from "../support/secrets.ts";

/** One text on each line, with `⏎` for a line break within it. */
function lines(list: string): string[] {
  return list
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("⇥", "\t"));
}

export interface Planted {
  frame: string;
  secret: string;
}

/** Each line of the file has its credential between `«` and `»`, or is ordinary text. */
export function readSamples(path: string): { credentials: Planted[]; ordinary: string[] } {
  const texts = lines(readFileSync(path, "utf8"));
  const credentials = texts.flatMap((text) => {
    const [marked, secret] = /«(.*)»/.exec(text) ?? [];
    return marked && secret ? { frame: text.replace(marked, "§"), secret } : [];
  });
  return { credentials, ordinary: texts.filter((text) => !text.includes("«")) };
}

const SAMPLES = readSamples(join(import.meta.dir, "samples.txt"));

function planted(frames: string[], secrets: string[]): Planted[] {
  return frames.flatMap((frame) => secrets.map((secret) => ({ frame, secret })));
}

/** Syntax in which even a plain word is a password. */
const ANY_PASSWORD = lines(`
db:⏎  user: app⏎  password: §⏎  port: 5432
    12→  password: §⏎    13→  port: 5432
+  password: § # rotate
password: >-⏎  §⏎port: 1
[client]⏎user = root⏎password = §
[database]⏎password = "§"
spring.datasource.password=§
{"user": "app", "password": "§"}
<server><username>ci</username><password>§</password></server>
<add key="ClearTextPassword" value="§" />
<property name="hibernate.connection.password">§</property>
<name>javax.jdo.option.ConnectionPassword</name>⏎<value>§</value>
<key>Password</key>⏎⇥<string>§</string>
variable "db_password" {⏎  type = string⏎  default = "§"⏎}
ENV DB_PASSWORD §
ARG SMTP_PASS=§
environment:⏎  - MYSQL_ROOT_PASSWORD=§
POSTGRES_PASSWORD: \${POSTGRES_PASSWORD:-§}
- name: DB_PASSWORD⏎  value: §
    7⇥- name: DB_PASSWORD⏎    8⇥  value: "§"
{"name": "DB_PASSWORD", "value": "§"}
ParameterKey=DBPassword,ParameterValue=§
apiVersion: v1⏎kind: Secret⏎metadata:⏎  name: db⏎stringData:⏎  primary: §⏎type: Opaque
apiVersion: v1⏎data:⏎  primary: §⏎kind: Secret
machine api.example.invalid login ci password §
machine api.example.invalid⏎  login ci⏎  password §
db.example.invalid:5432:app:app:§
*:*:*:postgres:§
name,url,username,password⏎mail,example.invalid,me,§
requirepass §
CREATE USER 'app'@'%' IDENTIFIED BY '§';
ALTER USER app IDENTIFIED WITH mysql_native_password BY '§';
create user app identified by §;
CREATE ROLE app WITH LOGIN PASSWORD '§';
alter user app with encrypted password '§';
CREATE LOGIN app WITH PASSWORD = N'§';
SET PASSWORD FOR 'app'@'localhost' = '§';
SET PASSWORD = PASSWORD('§');
INSERT INTO users (name, password) VALUES ('ann', '§');
postgres://app:§@db.example.invalid:5432/app
mongodb+srv://app:§@cluster.example.invalid/app?w=majority
amqp://app:§@broker
app:§@tcp(db:3306)/app
jdbc:mysql://db/app?user=app&password=§&ssl=true
jdbc:oracle:thin:app/§@db:1521/app
Server=db;User Id=sa;Password=§;Encrypt=true
host=db user=app password=§ dbname=app
docker login -u ci -p § registry.example.invalid
az login --service-principal -u app -p '§' --tenant t
mysql -h db -u root -p§ app
mysqldump -uroot -p'§' app > app.sql
mongosh --host db -u app -p §
sqlcmd -S db -U sa -P '§' -Q "select 1"
redis-cli -h cache -a § ping
ldapsearch -x -D cn=admin -w § -b dc=app
sshpass -p § ssh -p 2222 host
zip -P § out.zip a.txt
7z x -p§ in.7z
ssh-keygen -t ed25519 -N '§' -f id
keytool -list -storepass § -keystore a.jks
openssl pkcs12 -export -passout pass:§ -out a.p12
curl -X POST -u "admin:§" example.invalid
smbclient //host/share -U ann%§
sqlplus app/§@db
htpasswd -bc .htpasswd ann §
rabbitmqctl add_user app §
echo '§' | docker login -u ci --password-stdin
echo "root:§" | chpasswd
echo § | sudo -S reboot
kubectl create secret generic db --from-literal=password=§
gh secret set DB_PASSWORD --body "§"
java -Ddb.password=§ -jar app.jar
ConvertTo-SecureString "§" -AsPlainText -Force
setx DB_PASSWORD §
os.Setenv("DB_PASSWORD", "§")
define('DB_PASSWORD', '§');
os.getenv("DB_PASSWORD", "§")
source.setPassword("§");
requests.get(url, auth=("ann", "§"))
new NetworkCredential("ann", "§")
DriverManager.getConnection(url, "app", "§");
smtp.login("ann@example.invalid", "§")
'password' => '§',
const PASSWORD: &str = "§";
The password is §.
the wifi password is "§" if you need it
`);

/** Syntax that also holds ordinary words, so that the value must look like a password. */
const CHOSEN_PASSWORD = lines(`
auth: { user: "ann", pass: "§" }
connect(user=app, password=§)
const password = process.env.DB_PASSWORD || "§";
if (password === "§") return;
PASSWORD_ADMIN=§
GRAFANA_PASS=§
| user | password |⏎| --- | --- |⏎| ann | § |
| Password | § |
deploy -u ann -p §
127.0.0.1:6379> AUTH §
I changed the admin password to § yesterday
use § as the password
log in with admin / § and look
creds: admin:§
user ann, password § on staging
the pw is § btw
Das Passwort ist §
密码是§，请保密
`);

const KEYS = lines(`
//registry.example.invalid/:_authToken=§
{"auths": {"example.invalid": {"auth": "§"}}}
    client-key-data: §
Cookie: theme=dark; sessionid=§
Set-Cookie: sid=§; Path=/; HttpOnly
curl -b "session=§" example.invalid
PRIVATE-TOKEN: §
req.Header.Set("X-Api-Key", "§")
Proxy-Authorization: Basic §
https://§@example.invalid/app.git
/file?X-Amz-Expires=60&X-Amz-Signature=§
aws configure set aws_secret_access_key §
API_KEY_BILLING=§
AZURE_DEVOPS_PAT=§
vault login §
jwt.sign({ id: 1, role: "a" }, "§")
the signing key for staging is §
`);

export const CREDENTIALS: Planted[] = [
  ...SAMPLES.credentials,
  ...planted(ANY_PASSWORD, ["swordfish", "Summer.Rain2024", "p4ss/w0rd#9", "Tr0ub@dor!x", mixed(14)]),
  ...planted(CHOSEN_PASSWORD, ["hunter42", "Summer.Rain2024", "Tr0ub@dor!x", mixed(14)]),
  ...planted(KEYS, [hex(32), mixed(40)]),
  ...planted(
    [
      "Access key ID,Secret access key\nID,§",
      "User name,Password,Access key ID,Secret access key,Console login link\r\nci,,ID,§,https://example.invalid",
      `AKIA${upper(16)} §`,
    ],
    [`${mixed(13)}/${mixed(20)}+${mixed(5)}`],
  ),
  ...planted(["ann:§"], [`$apr1$${mixed(8)}$${mixed(22)}`, `$2y$10$${mixed(53)}`, `{SHA}${mixed(27)}=`]),
  ...planted(["password: §", 'passphrase = "§"'], ["purple horse battery staple"]),
  ...planted(["Driver={ODBC};Uid=sa;Pwd={§};"], ["a;b=c9xyz"]),
  ...planted(["My PIN is §."], ["4821"]),
  ...planted(["aws_session_token=§\nregion=x"], [mixed(900)]),
];

export const ORDINARY = lines(`
FIRST_PASS=tokenize
RENDER_PASS=shadow2
mysql is slow; try find . -print
mysql is slow, so try find . -print
mysql -u root -p app
docker run --name mysql -p3306:3306 mysql
docker run -u app -p 8080:80/tcp app
docker login -u ci --password-stdin
docker login fails, and then mkdir -p build does too
--- PASS: TestParseV2Header (0.00s)
PASS: test_sha256_roundtrip
PASS src/auth/login2.test.ts
ok 3 - password reset sends 1 email
tests/test_auth.py::test_password PASSED [ 50%]
pass: 120000
proxy_pass http://app1:8080;
password: string
password: SecretStr
  password: hashedPassword
password: config.db.password
password: req.body.password,
password = form.cleaned
password = input
password: z.string().min(8)
password: \${{ secrets.DB_PASSWORD }}
password: !vault |
password:⏎  type: string
password: must be at least 8 characters
Password: incorrect
password_encryption = scram-sha-256
DB_PASSWORD_FILE=/run/secrets/db1
PASSWORD_MIN_LENGTH=12
- name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef:⏎      name: db-v2⏎      key: password
kind: ConfigMap⏎data:⏎  level: debug⏎---⏎kind: Secret
fields = ["user", "password", "host"]
type={shown ? "password" : "email"}
<label for="password">Passwort</label>
<input type="password" name="password" value="">
user, password, host⏎alpha, bravo, charlie
INSERT INTO users (name, password) VALUES (?, ?)
INSERT INTO users (name, password) VALUES (:name, :digest)
Each user is identified by email.
Rows are identified by "slug" here
https://example.invalid:8443/users/ann@example.invalid
docker://alpine:3.19@sha256:abc
git@example.invalid:22/app.git
The password is wrong.
The password is hashed.
the password is 12 characters long
Send the password to support.
All tests pass on node22
The second pass is O(n2)
login with OAuth/OIDC
credentials: aws/config2
Cookie: theme=dark; lang=en-GB
session_id: 3f2b8c1e-7a4d-4e9b-b6a1-5c8d2e7f9a10
encrypt("hello world")
secretName: tls-cert-2024
`).concat(SAMPLES.ordinary);
