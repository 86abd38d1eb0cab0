#pragma once

#include <string_view>

/// The names that columns, and the properties of GIS features, usually have: the best first, with
/// spaces between them. Case and punctuation do not count, nor does a unit within the name.
namespace roadsense::usual_names {

using Names = std::string_view;

// Times.
constexpr Names kTime =
    "time timestamp datetime time_s time_of_day tod measurement_tstamp tstamp data_as_of "
    "start_time begin_time interval_start period_start time_period_ending sample_time gps_time "
    "recorded_at recorded_at_time epoch_time zeit uhrzeit";
constexpr Names kDate = "date day report_date start_date service_date datum";
constexpr Names kYear = "year yr yyyy jahr";
constexpr Names kMonth = "month mon mo m mm monat";
constexpr Names kDayOfMonth = "day day_of_month dom d dd dy tag";
constexpr Names kDayOfYear = "day_of_year doy yday";
constexpr Names kHour = "hour hour_of_day hr hh stunde";
constexpr Names kMinute = "minute minute_of_day min mi mm mn";
constexpr Names kSecond = "second sec ss";
constexpr Names kHalfDay = "am_pm meridiem";

// What was measured, where and by whom.
constexpr Names kSegment =
    "segment segment_id link_id link edge_id edge sensor_id sensor detector_id detector "
    "station_id station tmc_code tmc xd_id xd_seg_id site_id vds vds_id";
constexpr Names kSpeed = "speed avg_speed average_speed mean_speed velocity current_speed";
constexpr Names kSpeedUnit = "speed_unit speed_units unit units";
constexpr Names kTravelTime =
    "travel_time avg_travel_time average_travel_time mean_travel_time median_travel_time "
    "journey_time link_travel_time tt";
constexpr Names kAgent =
    "agent agent_id vehicle vehicle_id veh_id vid vehicle_no vehicle_number vehicle_ref taxi "
    "taxi_id cab_id bus_id car_id truck_id probe probe_id device_id device imei vin plate "
    "license_plate unit_id driver_id user_id uid trip_id track_id trajectory_id traj_id journey_id";

// Places.
constexpr Names kPlaceId =
    "id sensor_id sensor detector_id detector station_id station tmc tmc_code xd_id xd_seg_id "
    "site_id vds vds_id";
constexpr Names kPlaceSegment = "segment segment_id link_id edge_id edge";
constexpr Names kLatitude = "latitude lat";
constexpr Names kLongitude = "longitude lon lng long";
constexpr Names kX = "x x_m x_coord easting";
constexpr Names kY = "y y_m y_coord northing";
constexpr Names kHeading =
    "heading bearing course direction azimuth dir travel_direction direction_of_travel travel_dir "
    "dir_of_travel lane_direction lane_dir cardinal_direction compass_direction compass bound";
/// These stand before or after the name of a coordinate: `start_latitude`, `lat1`.
constexpr Names kStart = "start from begin beg origin source upstream first o a 1";
constexpr Names kEnd = "end to finish destination dest target downstream last d b 2";
constexpr Names kLine =
    "link_points geometry wkt the_geom geom geo_shape shape line linestring polyline points path "
    "point position location coordinates geo_point_2d geolocation lat_lon lat_lng";
constexpr Names kVendorLength = "length miles distance";
constexpr Names kOsmWay = "osm_way_id way_id osm_way osmid osm_id way";
constexpr Names kOsmFromNode =
    "osm_start_node_id osm_from_node_id from_osm_node_id start_node_id from_node_id start_node "
    "from_node u";
constexpr Names kOsmToNode =
    "osm_end_node_id osm_to_node_id to_osm_node_id end_node_id to_node_id end_node to_node v";

// Roads.
constexpr Names kFromSegment = "from from_id from_segment source upstream";
constexpr Names kToSegment = "to to_id to_segment target downstream";
constexpr Names kLength = "length";
constexpr Names kLinkLength = "length distance cost";
constexpr Names kLanes = "lanes num_lanes number_of_lanes";
constexpr Names kRoadName = "name street_name st_name road_name full_name street";
constexpr Names kLimit = "speed_limit maxspeed limit posted_speed";
constexpr Names kRoadClass = "class road_class highway";

// The properties of GIS features and of graphs' edges.
constexpr Names kFeatureId = "segment id @id osm_id link_id";
constexpr Names kFeatureLimit =
    "maxspeed speed_limit posted_speed posted_speed_limit spd_limit speed_lim spd_lim free_speed "
    "free_flow_speed speed_kph speed_kmh speed_mph v0prt max_spd spd_max speed_max spd_lmt "
    "speed_lmt posted_spd postd_spd post_speed post_spd limit_speed vmax";
constexpr Names kForwardLimit = "maxspeed_forward speed_ab ab_speed";
constexpr Names kBackwardLimit = "maxspeed_backward speed_ba ba_speed";
constexpr Names kFeatureClass =
    "highway fclass road_class class facility_type link_type_name functional_class func_class "
    "road_type link_type";
constexpr Names kOneWay =
    "oneway is_oneway oneway_dir oneway_dir_code trafdir dir_travel traffic_direction "
    "directionality";
constexpr Names kUses = "allowed_uses modes";
/// In a transport model's table of links, 0 is both ways, 1 as drawn and -1 against.
constexpr Names kModelDirection = "dir direction";
/// The first kModelNodeNames are those of directed links. Centre lines may have the others too.
constexpr std::size_t kModelNodeNames = 9;
constexpr Names kFromNode =
    "init_node from_node_id from_node from_node_no a_node node_a i_node u a f_node f_node_id "
    "fr_node start_node start_node_id st_nd_id s_node begin_node node_from f_jnctid ref_in_id "
    "from_junction";
constexpr Names kToNode =
    "term_node to_node_id to_node to_node_no b_node node_b j_node v b t_node t_node_id end_node "
    "end_node_id ed_nd_id e_node node_to t_jnctid nref_in_id to_junction";

}  // namespace roadsense::usual_names
