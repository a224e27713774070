/* What gives its holder a way to more privilege: changing policies, taking or passing another
 * identity, making credentials, or running code where another identity is. It only orders the rows
 * of a review, so it need not be complete. */
#include "stack/review/grants/grants.h"

static const char aws_actions[] =
    "iam:PassRole iam:AttachRolePolicy iam:AttachUserPolicy iam:AttachGroupPolicy "
    "iam:PutRolePolicy iam:PutUserPolicy iam:PutGroupPolicy iam:CreatePolicyVersion "
    "iam:SetDefaultPolicyVersion iam:UpdateAssumeRolePolicy iam:CreateAccessKey "
    "iam:CreateLoginProfile iam:UpdateLoginProfile iam:AddUserToGroup iam:CreateRole "
    "iam:DeleteRolePermissionsBoundary iam:DeleteUserPermissionsBoundary "
    "iam:PutRolePermissionsBoundary iam:PutUserPermissionsBoundary iam:DetachRolePolicy "
    "iam:DetachUserPolicy iam:DeleteRolePolicy iam:DeleteUserPolicy iam:UpdateSAMLProvider "
    "iam:CreateServiceSpecificCredential sts:AssumeRole sts:GetFederationToken "
    "organizations:DetachPolicy organizations:UpdatePolicy sso:CreateAccountAssignment "
    "sso:PutInlinePolicyToPermissionSet sso:AttachManagedPolicyToPermissionSet "
    "lambda:UpdateFunctionCode lambda:UpdateFunctionConfiguration lambda:AddPermission "
    "cloudformation:UpdateStack cloudformation:ExecuteChangeSet codebuild:StartBuild "
    "ssm:SendCommand ssm:StartSession ec2:ModifyInstanceAttribute ecs:ExecuteCommand "
    "ec2-instance-connect:SendSSHPublicKey eks:CreateAccessEntry eks:AssociateAccessPolicy "
    "glue:UpdateDevEndpoint sagemaker:CreatePresignedNotebookInstanceUrl kms:PutKeyPolicy "
    "kms:CreateGrant s3:PutBucketPolicy secretsmanager:PutResourcePolicy";

static const char azure_actions[] =
    "Microsoft.Authorization/roleAssignments/write Microsoft.Authorization/roleDefinitions/write "
    "Microsoft.Authorization/elevateAccess/action Microsoft.Authorization/denyAssignments/delete "
    "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action "
    "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/write "
    "Microsoft.Compute/virtualMachines/runCommand/action "
    "Microsoft.Compute/virtualMachines/extensions/write "
    "Microsoft.ContainerService/managedClusters/listClusterAdminCredential/action "
    "Microsoft.KeyVault/vaults/accessPolicies/write "
    "Microsoft.Storage/storageAccounts/listKeys/action "
    "Microsoft.Automation/automationAccounts/runbooks/write";

static const char gcp_names[] =
    "iam.serviceAccounts.actAs iam.serviceAccounts.getAccessToken iam.serviceAccounts.signBlob "
    "iam.serviceAccounts.signJwt iam.serviceAccounts.implicitDelegation "
    "iam.serviceAccounts.getOpenIdToken iam.serviceAccountKeys.create iam.roles.update "
    "orgpolicy.policy.set deploymentmanager.deployments.create cloudbuild.builds.create "
    "compute.instances.setMetadata compute.projects.setCommonInstanceMetadata "
    "container.clusterRoleBindings.create container.pods.exec roles/editor "
    "roles/iam.serviceAccountUser roles/iam.serviceAccountTokenCreator "
    "roles/iam.serviceAccountAdmin roles/iam.serviceAccountKeyAdmin roles/iam.roleAdmin "
    "roles/iam.workloadIdentityUser roles/iam.workloadIdentityPoolAdmin roles/container.admin "
    "roles/compute.admin roles/cloudbuild.builds.editor roles/deploymentmanager.editor";

static const char gcp_administrators[] =
    "roles/owner roles/iam.securityAdmin roles/resourcemanager.projectIamAdmin "
    "roles/resourcemanager.folderIamAdmin roles/resourcemanager.folderAdmin "
    "roles/resourcemanager.organizationAdmin";

const stack__term *stack__risky_actions(stack__reviewer *self, bool on_azure)
{
    if (self->risky[on_azure])
        return self->risky[on_azure];
    stack__arena *arena = &self->iam.lasting;
    const char *list = on_azure ? azure_actions : aws_actions;
    stack__texts names = {0};
    for (stack__text name; (name.data = stack__words_next(&list, &name.length));)
        stack__texts_add(arena, &names, name);
    stack__term *terms = stack__arena_array(arena, names.count + 1, sizeof *terms);
    for (size_t i = 0; terms && i < names.count; i++) {
        terms[i].text = names.items[i];
        stack__glob_compile(arena, &terms[i].glob, terms[i].text, STACK__SYNTAX_EXACT, NULL);
    }
    self->risky[on_azure] = arena->failed ? NULL : terms;
    return self->risky[on_azure];
}

stack__risk stack__risk_of_managed_policy(stack__text name)
{
    if (stack__words_have("IAMFullAccess PowerUserAccess AWSOrganizationsFullAccess "
                          "job-function/SystemAdministrator",
                          name.data, name.length))
        return STACK__RISK_ESCALATION;
    return STACK__RISK_NONE;
}

stack__risk stack__risk_of_gcp(stack__text permission_or_role)
{
    stack__text name = permission_or_role;
    if (stack__words_have(gcp_administrators, name.data, name.length))
        return STACK__RISK_ADMINISTRATOR;
    if (stack__words_have(gcp_names, name.data, name.length) ||
        stack__text_find(name.data, name.length, "setIamPolicy", strlen("setIamPolicy")))
        return STACK__RISK_ESCALATION;
    return STACK__RISK_NONE;
}
