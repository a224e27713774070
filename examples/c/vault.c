/* Reads an install's config through a company's gateway, with no secret in a file.
 *
 *     cc vault.c $(pkg-config --cflags --libs libstack) -o vault
 *     VAULT_API_TOKEN=... VAULT_GATEWAY_KEY=... ./vault API_URL INSTALL_ID
 *
 * Variables stand in for the vault: VAULT_API_TOKEN, or VAULT_ID_TOKEN with VAULT_ORG_ID, and if
 * the gateway needs them VAULT_GATEWAY_KEY and the PEM text in VAULT_CA, VAULT_CERT and VAULT_KEY.
 */
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Put your vault's client or your cloud's SDK here. */
static const char *read_secret(const char *name)
{
    return getenv(name);
}

static stack_status supply_token(void *name, char *token, size_t size, const char *refused,
                                 int cancel_fd, const char **reason)
{
    /* A real client would drop `refused` from its cache, and poll `cancel_fd` while it waits. */
    (void)refused;
    (void)cancel_fd;
    const char *secret = read_secret(name);
    if (!secret) {
        *reason = "the vault has none";
        return STACK_ERROR_AUTH;
    }
    snprintf(token, size, "%s", secret);
    return STACK_OK;
}

static void set_pem(stack_client *client, void (*set)(stack_client *, const char *, size_t),
                    const char *name)
{
    const char *pem = read_secret(name);
    set(client, pem, pem ? strlen(pem) : 0);
}

static stack_client *new_client(const char *api_url)
{
    static char api_token[] = "VAULT_API_TOKEN", id_token[] = "VAULT_ID_TOKEN";
    stack_client *client = stack_client_new(api_url);
    set_pem(client, stack_client_set_ca_pem, "VAULT_CA");
    set_pem(client, stack_client_set_client_cert_pem, "VAULT_CERT");
    set_pem(client, stack_client_set_client_key_pem, "VAULT_KEY");
    const char *org_id = read_secret("VAULT_ORG_ID");
    stack_client_set_org_id(client, org_id);
    if (org_id)
        stack_client_set_oidc_token_callback(client, supply_token, id_token);
    else
        stack_client_set_api_token_callback(client, supply_token, api_token);
    return client;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: vault API_URL INSTALL_ID\n");
        return 2;
    }
    stack_client *client = new_client(argv[1]);
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, argv[2]);
    stack_request_set_header(request, "X-Gateway-Key", read_secret("VAULT_GATEWAY_KEY"));

    stack_config *config;
    stack_error *error;
    stack_status status = stack_fetch_config(&config, request, &error);
    if (status == STACK_OK)
        printf("runner %s\n", stack_config_string(config, "runner_id"));
    else
        fprintf(stderr, "%s: %s\n", stack_status_name(status), stack_error_message(error));
    const char *challenge = stack_error_header(error, "WWW-Authenticate");
    if (challenge)
        fprintf(stderr, "The gateway asks for: %s\n", challenge);

    stack_error_free(error);
    stack_config_free(config);
    stack_request_free(request);
    stack_client_free(client);
    return status == STACK_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
