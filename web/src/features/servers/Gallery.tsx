import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Check, KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { useChange } from "@/api/useChange";
import { IconButton } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Input, SecretInput } from "@/components/Input";
import { Section } from "@/components/Page";
import { Spinner } from "@/components/Spinner";
import { Loaded } from "@/components/States";
import { Monogram } from "@/components/Tile";
import { toastError } from "@/components/Toast";
import { useFields } from "@/components/useFields";
import { type Endpoint, endpointsKey } from "./endpoint";
import styles from "./Gallery.module.css";
import { useAfterSave } from "./SignIn";

type Listing = Schemas["EndpointListing"];

/** The well-known MCP servers, each of which a click connects. `endpoints` tells which are connected already. */
export function Gallery({ endpoints }: { endpoints: Endpoint[] }) {
  const gallery = useQuery({
    queryKey: ["gallery"],
    queryFn: () => body(api.GET("/api/v1/gallery")),
    staleTime: Infinity,
  });
  return (
    <Section title="Gallery" description="Well-known MCP servers. Click one to connect it.">
      <Loaded query={gallery}>
        {({ items }) => (
          <ul className={styles.gallery}>
            {items.map((listing) => (
              <Tile key={listing.id} listing={listing} added={endpoints.find(({ url }) => url === listing.url)} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function Tile({ listing, added }: { listing: Listing; added?: Endpoint }) {
  const [askingForKey, setAskingForKey] = useState(false);
  const afterSave = useAfterSave("Added");
  const connect = useChange(
    endpointsKey,
    (given: Schemas["EndpointConnect"]) =>
      body(api.POST("/api/v1/gallery/{id}/connect", { params: { path: { id: listing.id } }, body: given })),
    (endpoint) => {
      setAskingForKey(false);
      afterSave(endpoint);
    },
  );
  const needsKey = !listing.open && !listing.oauth;

  function askForKey() {
    connect.reset();
    setAskingForKey(true);
  }

  return (
    <li className={styles.tile}>
      {added ? (
        <Link to="/servers/$ref" params={{ ref: added.id }} className={styles.face}>
          <Face listing={listing} />
          <Check aria-label="Added" color="var(--success)" />
        </Link>
      ) : (
        <button
          type="button"
          className={styles.face}
          disabled={connect.isPending}
          onClick={needsKey ? askForKey : () => connect.mutate({}, { onError: toastError })}
        >
          <span className="visually-hidden">Connect</span> <Face listing={listing} />
          {connect.isPending ? <Spinner /> : <Plus aria-hidden />}
        </button>
      )}
      {listing.key && !needsKey && !added && (
        <IconButton
          size="sm"
          label={`Use a key for ${listing.name}`}
          icon={KeyRound}
          className={styles.key}
          onClick={askForKey}
        />
      )}
      {askingForKey && (
        <KeyDialog
          listing={listing}
          status={connect}
          onSubmit={connect.mutate}
          onClose={() => setAskingForKey(false)}
        />
      )}
    </li>
  );
}

function Face({ listing }: { listing: Listing }) {
  return (
    <>
      <Monogram name={listing.name} />
      <strong className="truncate">{listing.name}</strong>
      <span className={styles.description}>{listing.description}</span>
    </>
  );
}

type KeyProps = {
  listing: Listing;
  status: { isPending: boolean; error: Error | null };
  onSubmit: (given: Schemas["EndpointConnect"]) => void;
  onClose: () => void;
};

function KeyDialog({ listing, onSubmit, ...dialog }: KeyProps) {
  const [given, bind] = useFields({ secret: "", name: listing.id });
  return (
    <FormDialog
      size="sm"
      title={`Connect ${listing.name}`}
      description={`The key is stored encrypted, and sent only to ${new URL(listing.url).host}.`}
      submitLabel="Connect"
      onSubmit={() => onSubmit(given)}
      {...dialog}
    >
      <Field label={sentence(listing.key_name ?? "Key")} name="secret">
        <SecretInput {...bind("secret")} />
      </Field>
      <Field label="Name" name="name">
        <Input {...bind("name")} />
      </Field>
    </FormDialog>
  );
}
