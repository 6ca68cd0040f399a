/** Files that exist to hold credentials, matched against a lower-case path. */
export const SECRET_PATHS: RegExp[] = [
  /(?:^|\/)\.env(?:rc|[._-](?!(?:.*\.)?(?:example|sample|template|dist)$)[^/]*)?$|[^/]\.env$/,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|ovpn|tfvars(?:\.json)?|tfstate(?:\.backup)?)$/,
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?|kubeconfig|\.dev\.vars|\.docker\/config\.json)$/,
  /(?:^|\/)[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token)$/,
  /(?:^|\/)\.?(?:credentials?|secrets?)(?:(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|txt|xml|properties|csv|enc))?$/,
  /(?:^|\/)(?:client_secret|service[_-]?account)[^/]*\.json$|(?:^|\/)\.(?:ssh|aws|gnupg|kube|secrets)\//,
];

export function isSecretFile(path: string): boolean {
  const lower = path.toLowerCase().replaceAll("\\", "/");
  return SECRET_PATHS.some((pattern) => pattern.test(lower));
}
