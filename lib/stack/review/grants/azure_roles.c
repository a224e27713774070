/* Azure's common built-in roles, which have the same GUID in every tenant. */
#include "stack/review/grants/grants.h"

#define ADMINISTRATOR STACK__RISK_ADMINISTRATOR
#define ESCALATION STACK__RISK_ESCALATION
#define NONE STACK__RISK_NONE

static const stack__azure_role roles[] = {
    {"8e3af657-a8ff-443c-a75c-2fe8c4bcb635", "Owner", ADMINISTRATOR, false},
    {"b24988ac-6180-42a0-ab88-20f7382dd24c", "Contributor", ESCALATION, false},
    {"acdd72a7-3385-48ef-bd42-f606fba81ae7", "Reader", NONE, false},
    {"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9", "User Access Administrator", ADMINISTRATOR, false},
    {"f58310d9-a9f6-439a-9e8d-f62e7b41a168", "Role Based Access Control Administrator",
     ADMINISTRATOR, false},
    {"4d97b98b-1d4f-4787-a291-c67834d212e7", "Network Contributor", NONE, false},
    {"befefa01-2a29-4197-83a8-272ff33ce314", "DNS Zone Contributor", NONE, false},
    {"9980e02c-c2be-4d73-94e8-173b1dc7cf3c", "Virtual Machine Contributor", ESCALATION, false},
    {"e40ec5ca-96e0-45a2-b4ff-59039f2c2b59", "Managed Identity Contributor", ESCALATION, false},
    {"f1a07417-d97a-45cb-824c-7a7467783830", "Managed Identity Operator", ESCALATION, false},
    {"43d0d8ad-25c7-4714-9337-8ba259a9fe05", "Monitoring Reader", NONE, false},
    {"17d1049b-9a84-46fb-8f53-869881c3d3ab", "Storage Account Contributor", ESCALATION, false},
    {"b7e6dc6d-f1e8-4753-8033-0f276bb0955b", "Storage Blob Data Owner", NONE, true},
    {"ba92f5b4-2d11-453d-a403-e96b0029c9fe", "Storage Blob Data Contributor", NONE, true},
    {"2a2b9908-6ea1-4ae2-8e65-a410df84e7d1", "Storage Blob Data Reader", NONE, true},
    {"00482a5a-887f-4fb3-b363-3b7fe8e74483", "Key Vault Administrator", NONE, true},
    {"b86a8fe4-44ce-4948-aee5-eccb2c155cd7", "Key Vault Secrets Officer", NONE, true},
    {"4633458b-17de-408a-b874-0445c86b69e6", "Key Vault Secrets User", NONE, true},
    {"7f951dda-4ed3-4680-a7ca-43fe172d538d", "AcrPull", NONE, false},
    {"8311e382-0749-4cb8-b61a-304f252e45ec", "AcrPush", NONE, false},
    {"ed7f3fbd-7b88-4dd4-9017-9adb7ce333f8", "Azure Kubernetes Service Contributor Role",
     ESCALATION, false},
    {"0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8", "Azure Kubernetes Service Cluster Admin Role",
     ESCALATION, false},
    {"b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b", "Azure Kubernetes Service RBAC Cluster Admin",
     ESCALATION, true},
};

bool stack__is_same_azure_name(stack__text a, stack__text b)
{
    return a.length == b.length && stack__text_equal_nocase(a.data, b.data, a.length);
}

const stack__azure_role *stack__azure_role_find(stack__text text)
{
    stack__text last_step = {text.data + text.length, 0};
    while (last_step.length < text.length && last_step.data[-1] != '/')
        last_step = (stack__text){last_step.data - 1, last_step.length + 1};
    for (size_t i = 0; i < STACK__COUNT(roles); i++)
        if (stack__is_same_azure_name(last_step, stack__text_from(roles[i].id)) ||
            stack__is_same_azure_name(text, stack__text_from(roles[i].name)))
            return &roles[i];
    return NULL;
}

bool stack__is_same_azure_role(stack__text a, stack__text b)
{
    const stack__azure_role *role = stack__azure_role_find(a);
    return role ? role == stack__azure_role_find(b) : stack__is_same_azure_name(a, b);
}
