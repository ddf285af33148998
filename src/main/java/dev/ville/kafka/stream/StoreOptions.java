package dev.ville.kafka.stream;

import dev.ville.kafka.client.Topics;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;

/**
 * Fits RocksDB to the store of ids. Nearly every id that is looked up is new, while Streams' defaults expect keys that
 * exist, and leave out the filters that would rule one out. Public only because Streams makes it by name.
 */
public final class StoreOptions implements RocksDBConfigSetter {
    /** Of the write buffer's size. */
    private static final double FILTER_SHARE = 0.02;

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
        if (store.equals(Topics.ENTRY_STORE)) {
            options.setOptimizeFiltersForHits(false);
            options.setMemtablePrefixBloomSizeRatio(FILTER_SHARE);
            options.setMemtableWholeKeyFiltering(true);
            options.setCompressionType(CompressionType.LZ4_COMPRESSION);
        }
    }

    @Override
    public void close(String store, Options options) {
        // Nothing native was made here.
    }
}
