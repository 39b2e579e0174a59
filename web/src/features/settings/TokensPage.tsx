import { useQuery } from "@tanstack/react-query";
import { KeySquare, Plus, SlidersHorizontal } from "lucide-react";
import { api, type Schemas } from "@/api/client";
import { tokensQuery } from "@/api/tokens";
import { DeleteButton } from "@/components/DeleteButton";
import { DialogButton } from "@/components/DialogButton";
import { Section } from "@/components/Page";
import { Empty, Loaded } from "@/components/States";
import { actionsColumn, type Column, Table, TitleCell } from "@/components/Table";
import { IconTile } from "@/components/Tile";
import { Time } from "@/components/Time";
import { useAccess } from "@/session/access";
import { TokenDependents } from "./dependents";
import { rolesColumn } from "./GrantsField";
import { CreateTokenDialog, mayLimit, TokenLimitsDialog } from "./TokenDialogs";
import { hasLimits, TokenLimitsCell } from "./TokenLimitsCell";

type Token = Schemas["Token"];

const limitsColumn: Column<Token> = { header: "Limits", cell: (token) => <TokenLimitsCell token={token} /> };

function columnsFor(tokens: Token[]): Column<Token>[] {
  return [
    {
      header: "Token",
      cell: ({ name, person }) => (
        <TitleCell icon={<IconTile icon={KeySquare} />} detail={person}>
          {name}
        </TitleCell>
      ),
    },
    rolesColumn,
    ...(tokens.some(hasLimits) ? [limitsColumn] : []),
    { header: "Created", width: 120, cell: ({ created_at }) => <Time at={created_at} /> },
    actionsColumn(2, (token) => <Actions token={token} />),
  ];
}

export function TokensPage() {
  const tokens = useQuery(tokensQuery);
  const create = (
    <DialogButton label="Create token" icon={Plus} variant="primary">
      {(close) => <CreateTokenDialog onClose={close} />}
    </DialogButton>
  );
  return (
    <Section title="API tokens" description="For programs and the command line." actions={create}>
      <Loaded query={tokens}>
        {(rows) =>
          rows.length > 0 ? (
            <Table label="API tokens" columns={columnsFor(rows)} rows={rows} rowKey={({ id }) => id} />
          ) : (
            <Empty icon={KeySquare} title="No tokens yet">
              Create one to start runs from your own code.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function Actions({ token }: { token: Token }) {
  const access = useAccess();
  return (
    <>
      {mayLimit(access, token.roles) && (
        <DialogButton iconOnly label="Edit limits" icon={SlidersHorizontal}>
          {(close) => <TokenLimitsDialog token={token} onClose={close} />}
        </DialogButton>
      )}
      <DeleteButton
        verb="Revoke"
        what={`the token ${token.name}`}
        consequence="Programs that send this token are refused from now on."
        stale={["tokens"]}
        remove={() => api.DELETE("/api/v1/tokens/{ref}", { params: { path: { ref: token.id } } })}
      >
        <TokenDependents id={token.id} />
      </DeleteButton>
    </>
  );
}
