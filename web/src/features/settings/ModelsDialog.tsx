import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/client";
import { Dialog, DialogBody } from "@/components/Dialog";
import { matching } from "@/components/filters/search";
import { SearchInput } from "@/components/Input";
import { Loaded } from "@/components/States";
import { type Column, Table, TitleCell } from "@/components/Table";
import { type FactSource, factSources, tokenPrice } from "@/domain/models/facts";
import { knownModelsQuery } from "@/domain/models/queries";
import type { Provider } from "./providerForm";

type Model = Schemas["ProviderKnownModel"];

/** One fact about a model, above its source. A fact without a source is unknown. */
function Fact({ source, children }: { source?: FactSource; children: ReactNode }) {
  return source ? (
    <TitleCell detail={factSources[source].label}>{children}</TitleCell>
  ) : (
    <span className="muted">Unknown</span>
  );
}

function priceColumn(header: string, part: keyof Schemas["ProviderPrice"]): Column<Model> {
  return { header, width: 104, cell: ({ price }) => (price ? tokenPrice(price[part] ?? price.input) : "–") };
}

const columns: Column<Model>[] = [
  {
    header: "Model",
    cell: ({ id, long_context_above: above }) => (
      <TitleCell detail={above && `Costs more past ${above.toLocaleString("en")} tokens`}>
        <span title={id}>{id}</span>
      </TitleCell>
    ),
  },
  {
    header: "Input",
    width: 112,
    cell: ({ price, sources }) => <Fact source={sources.price}>{price && tokenPrice(price.input)}</Fact>,
  },
  priceColumn("Cache read", "cached"),
  priceColumn("Cache write", "cache_write"),
  priceColumn("Output", "output"),
  {
    header: "Window",
    width: 112,
    cell: (model) => <Fact source={model.sources.context_window}>{model.context_window?.toLocaleString("en")}</Fact>,
  },
  {
    header: "Images",
    width: 112,
    cell: ({ images, sources }) => <Fact source={sources.images}>{images ? "Yes" : "No"}</Fact>,
  },
];

/** Shows the prices, windows and image support that are in force for a provider's models. */
export function ModelsDialog({ provider, onClose }: { provider: Provider; onClose: () => void }) {
  const known = useQuery(knownModelsQuery(provider.id));
  return (
    <Dialog
      size="xl"
      title={`Models of ${provider.name}`}
      description="Prices are in US dollars for a million tokens. To change anything here, edit the provider."
      onClose={onClose}
    >
      <DialogBody>
        <Loaded query={known}>{({ items }) => <Models models={items} />}</Loaded>
      </DialogBody>
    </Dialog>
  );
}

function Models({ models }: { models: Model[] }) {
  const [search, setSearch] = useState("");
  if (models.length === 0) {
    return <p className="muted">Nothing is known of this provider's models, so their runs show no cost.</p>;
  }
  const table = models[0]?.table;
  const rows = matching(models, search, ({ id }) => id).toSorted((a, b) => Number(isSet(b)) - Number(isSet(a)));
  return (
    <>
      <p className="muted">
        {table && `The built-in table (${table}) has list prices, which may have changed since. `}The provider may not
        offer all of these models. Any other has no price, unless it is a dated snapshot of one in its maker's list.
      </p>
      <SearchInput label="Search models" value={search} onValue={setSearch} />
      {rows.length > 0 ? (
        <Table label="Models" columns={columns} rows={rows} rowKey={({ id }) => id} />
      ) : (
        <p className="muted">No model matches.</p>
      )}
    </>
  );
}

/** Whether someone has set any of a model's facts. Such models are listed first. */
function isSet({ sources }: Model): boolean {
  return Object.values(sources).some((source) => source !== "table");
}
